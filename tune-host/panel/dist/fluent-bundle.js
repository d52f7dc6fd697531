/*! This includes:

@fluent/bundle 0.19.1, by Mozilla <l10n-drivers@mozilla.org>


                                 Apache License
                           Version 2.0, January 2004
                        http://www.apache.org/licenses/

   TERMS AND CONDITIONS FOR USE, REPRODUCTION, AND DISTRIBUTION

   1. Definitions.

      "License" shall mean the terms and conditions for use, reproduction,
      and distribution as defined by Sections 1 through 9 of this document.

      "Licensor" shall mean the copyright owner or entity authorized by
      the copyright owner that is granting the License.

      "Legal Entity" shall mean the union of the acting entity and all
      other entities that control, are controlled by, or are under common
      control with that entity. For the purposes of this definition,
      "control" means (i) the power, direct or indirect, to cause the
      direction or management of such entity, whether by contract or
      otherwise, or (ii) ownership of fifty percent (50%) or more of the
      outstanding shares, or (iii) beneficial ownership of such entity.

      "You" (or "Your") shall mean an individual or Legal Entity
      exercising permissions granted by this License.

      "Source" form shall mean the preferred form for making modifications,
      including but not limited to software source code, documentation
      source, and configuration files.

      "Object" form shall mean any form resulting from mechanical
      transformation or translation of a Source form, including but
      not limited to compiled object code, generated documentation,
      and conversions to other media types.

      "Work" shall mean the work of authorship, whether in Source or
      Object form, made available under the License, as indicated by a
      copyright notice that is included in or attached to the work
      (an example is provided in the Appendix below).

      "Derivative Works" shall mean any work, whether in Source or Object
      form, that is based on (or derived from) the Work and for which the
      editorial revisions, annotations, elaborations, or other modifications
      represent, as a whole, an original work of authorship. For the purposes
      of this License, Derivative Works shall not include works that remain
      separable from, or merely link (or bind by name) to the interfaces of,
      the Work and Derivative Works thereof.

      "Contribution" shall mean any work of authorship, including
      the original version of the Work and any modifications or additions
      to that Work or Derivative Works thereof, that is intentionally
      submitted to Licensor for inclusion in the Work by the copyright owner
      or by an individual or Legal Entity authorized to submit on behalf of
      the copyright owner. For the purposes of this definition, "submitted"
      means any form of electronic, verbal, or written communication sent
      to the Licensor or its representatives, including but not limited to
      communication on electronic mailing lists, source code control systems,
      and issue tracking systems that are managed by, or on behalf of, the
      Licensor for the purpose of discussing and improving the Work, but
      excluding communication that is conspicuously marked or otherwise
      designated in writing by the copyright owner as "Not a Contribution."

      "Contributor" shall mean Licensor and any individual or Legal Entity
      on behalf of whom a Contribution has been received by Licensor and
      subsequently incorporated within the Work.

   2. Grant of Copyright License. Subject to the terms and conditions of
      this License, each Contributor hereby grants to You a perpetual,
      worldwide, non-exclusive, no-charge, royalty-free, irrevocable
      copyright license to reproduce, prepare Derivative Works of,
      publicly display, publicly perform, sublicense, and distribute the
      Work and such Derivative Works in Source or Object form.

   3. Grant of Patent License. Subject to the terms and conditions of
      this License, each Contributor hereby grants to You a perpetual,
      worldwide, non-exclusive, no-charge, royalty-free, irrevocable
      (except as stated in this section) patent license to make, have made,
      use, offer to sell, sell, import, and otherwise transfer the Work,
      where such license applies only to those patent claims licensable
      by such Contributor that are necessarily infringed by their
      Contribution(s) alone or by combination of their Contribution(s)
      with the Work to which such Contribution(s) was submitted. If You
      institute patent litigation against any entity (including a
      cross-claim or counterclaim in a lawsuit) alleging that the Work
      or a Contribution incorporated within the Work constitutes direct
      or contributory patent infringement, then any patent licenses
      granted to You under this License for that Work shall terminate
      as of the date such litigation is filed.

   4. Redistribution. You may reproduce and distribute copies of the
      Work or Derivative Works thereof in any medium, with or without
      modifications, and in Source or Object form, provided that You
      meet the following conditions:

      (a) You must give any other recipients of the Work or
          Derivative Works a copy of this License; and

      (b) You must cause any modified files to carry prominent notices
          stating that You changed the files; and

      (c) You must retain, in the Source form of any Derivative Works
          that You distribute, all copyright, patent, trademark, and
          attribution notices from the Source form of the Work,
          excluding those notices that do not pertain to any part of
          the Derivative Works; and

      (d) If the Work includes a "NOTICE" text file as part of its
          distribution, then any Derivative Works that You distribute must
          include a readable copy of the attribution notices contained
          within such NOTICE file, excluding those notices that do not
          pertain to any part of the Derivative Works, in at least one
          of the following places: within a NOTICE text file distributed
          as part of the Derivative Works; within the Source form or
          documentation, if provided along with the Derivative Works; or,
          within a display generated by the Derivative Works, if and
          wherever such third-party notices normally appear. The contents
          of the NOTICE file are for informational purposes only and
          do not modify the License. You may add Your own attribution
          notices within Derivative Works that You distribute, alongside
          or as an addendum to the NOTICE text from the Work, provided
          that such additional attribution notices cannot be construed
          as modifying the License.

      You may add Your own copyright statement to Your modifications and
      may provide additional or different license terms and conditions
      for use, reproduction, or distribution of Your modifications, or
      for any such Derivative Works as a whole, provided Your use,
      reproduction, and distribution of the Work otherwise complies with
      the conditions stated in this License.

   5. Submission of Contributions. Unless You explicitly state otherwise,
      any Contribution intentionally submitted for inclusion in the Work
      by You to the Licensor shall be under the terms and conditions of
      this License, without any additional terms or conditions.
      Notwithstanding the above, nothing herein shall supersede or modify
      the terms of any separate license agreement you may have executed
      with Licensor regarding such Contributions.

   6. Trademarks. This License does not grant permission to use the trade
      names, trademarks, service marks, or product names of the Licensor,
      except as required for reasonable and customary use in describing the
      origin of the Work and reproducing the content of the NOTICE file.

   7. Disclaimer of Warranty. Unless required by applicable law or
      agreed to in writing, Licensor provides the Work (and each
      Contributor provides its Contributions) on an "AS IS" BASIS,
      WITHOUT WARRANTIES OR CONDITIONS OF ANY KIND, either express or
      implied, including, without limitation, any warranties or conditions
      of TITLE, NON-INFRINGEMENT, MERCHANTABILITY, or FITNESS FOR A
      PARTICULAR PURPOSE. You are solely responsible for determining the
      appropriateness of using or redistributing the Work and assume any
      risks associated with Your exercise of permissions under this License.

   8. Limitation of Liability. In no event and under no legal theory,
      whether in tort (including negligence), contract, or otherwise,
      unless required by applicable law (such as deliberate and grossly
      negligent acts) or agreed to in writing, shall any Contributor be
      liable to You for damages, including any direct, indirect, special,
      incidental, or consequential damages of any character arising as a
      result of this License or out of the use or inability to use the
      Work (including but not limited to damages for loss of goodwill,
      work stoppage, computer failure or malfunction, or any and all
      other commercial damages or losses), even if such Contributor
      has been advised of the possibility of such damages.

   9. Accepting Warranty or Additional Liability. While redistributing
      the Work or Derivative Works thereof, You may choose to offer,
      and charge a fee for, acceptance of support, warranty, indemnity,
      or other liability obligations and/or rights consistent with this
      License. However, in accepting such obligations, You may act only
      on Your own behalf and on Your sole responsibility, not on behalf
      of any other Contributor, and only if You agree to indemnify,
      defend, and hold each Contributor harmless for any liability
      incurred by, or claims asserted against, such Contributor by reason
      of your accepting any such warranty or additional liability.

   END OF TERMS AND CONDITIONS

   APPENDIX: How to apply the Apache License to your work.

      To apply the Apache License to your work, attach the following
      boilerplate notice, with the fields enclosed by brackets "[]"
      replaced with your own identifying information. (Don't include
      the brackets!)  The text should be enclosed in the appropriate
      comment syntax for the file format. We also recommend that a
      file or class name and description of purpose be included on the
      same "printed page" as the copyright notice for easier
      identification within third-party archives.

   Copyright [yyyy] [name of copyright owner]

   Licensed under the Apache License, Version 2.0 (the "License");
   you may not use this file except in compliance with the License.
   You may obtain a copy of the License at

       http://www.apache.org/licenses/LICENSE-2.0

   Unless required by applicable law or agreed to in writing, software
   distributed under the License is distributed on an "AS IS" BASIS,
   WITHOUT WARRANTIES OR CONDITIONS OF ANY KIND, either express or implied.
   See the License for the specific language governing permissions and
   limitations under the License.
*/
var h=class{constructor(e){this.value=e}valueOf(){return this.value}},u=class extends h{constructor(e="???"){super(e)}toString(e){return`{${this.value}}`}},f=class extends h{constructor(e,t={}){super(e),this.opts=t}toString(e){if(e)try{return e.memoizeIntlObject(Intl.NumberFormat,this.opts).format(this.value)}catch(t){e.reportError(t)}return this.value.toString(10)}},g=class r extends h{static supportsValue(e){if(typeof e=="number"||e instanceof Date)return!0;if(e instanceof h)return r.supportsValue(e.valueOf());if("Temporal"in globalThis){let t=globalThis.Temporal;if(e instanceof t.Instant||e instanceof t.PlainDateTime||e instanceof t.PlainDate||e instanceof t.PlainMonthDay||e instanceof t.PlainTime||e instanceof t.PlainYearMonth)return!0}return!1}constructor(e,t={}){e instanceof r?(t={...e.opts,...t},e=e.value):e instanceof h&&(e=e.valueOf()),typeof e=="object"&&"calendarId"in e&&t.calendar===void 0&&(t={...t,calendar:e.calendarId}),super(e),this.opts=t}[Symbol.toPrimitive](e){return e==="string"?this.toString():this.toNumber()}toNumber(){let e=this.value;if(typeof e=="number")return e;if(e instanceof Date)return e.getTime();if("epochMilliseconds"in e)return e.epochMilliseconds;if("toZonedDateTime"in e)return e.toZonedDateTime("UTC").epochMilliseconds;throw new TypeError("Unwrapping a non-number value as a number")}toString(e){if(e)try{return e.memoizeIntlObject(Intl.DateTimeFormat,this.opts).format(this.value)}catch(t){e.reportError(t)}return typeof this.value=="number"||this.value instanceof Date?new Date(this.value).toISOString():this.value.toString()}};var B=100,ae="\u2068",ue="\u2069";function le(r,e,t){if(t===e||t instanceof f&&e instanceof f&&t.value===e.value)return!0;if(e instanceof f&&typeof t=="string"){let i=r.memoizeIntlObject(Intl.PluralRules,e.opts).select(e.value);if(t===i)return!0}return!1}function k(r,e,t){return e[t]?p(r,e[t].value):(r.reportError(new RangeError("No default")),new u)}function I(r,e){let t=[],i=Object.create(null);for(let s of e)s.type==="narg"?i[s.name]=b(r,s.value):t.push(b(r,s));return{positional:t,named:i}}function b(r,e){switch(e.type){case"str":return e.value;case"num":return new f(e.value,{minimumFractionDigits:e.precision});case"var":return fe(r,e);case"mesg":return ce(r,e);case"term":return me(r,e);case"func":return Ee(r,e);case"select":return he(r,e);default:return new u}}function fe(r,{name:e}){let t;if(r.params)if(Object.prototype.hasOwnProperty.call(r.params,e))t=r.params[e];else return new u(`$${e}`);else if(r.args&&Object.prototype.hasOwnProperty.call(r.args,e))t=r.args[e];else return r.reportError(new ReferenceError(`Unknown variable: $${e}`)),new u(`$${e}`);if(t instanceof h)return t;switch(typeof t){case"string":return t;case"number":return new f(t);case"object":if(g.supportsValue(t))return new g(t);default:return r.reportError(new TypeError(`Variable type not supported: $${e}, ${typeof t}`)),new u(`$${e}`)}}function ce(r,{name:e,attr:t}){let i=r.bundle._messages.get(e);if(!i)return r.reportError(new ReferenceError(`Unknown message: ${e}`)),new u(e);if(t){let s=i.attributes[t];return s?p(r,s):(r.reportError(new ReferenceError(`Unknown attribute: ${t}`)),new u(`${e}.${t}`))}return i.value?p(r,i.value):(r.reportError(new ReferenceError(`No value: ${e}`)),new u(e))}function me(r,{name:e,attr:t,args:i}){let s=`-${e}`,a=r.bundle._terms.get(s);if(!a)return r.reportError(new ReferenceError(`Unknown term: ${s}`)),new u(s);if(t){let c=a.attributes[t];if(c){r.params=I(r,i).named;let w=p(r,c);return r.params=null,w}return r.reportError(new ReferenceError(`Unknown attribute: ${t}`)),new u(`${s}.${t}`)}r.params=I(r,i).named;let m=p(r,a.value);return r.params=null,m}function Ee(r,{name:e,args:t}){let i=r.bundle._functions[e];if(!i)return r.reportError(new ReferenceError(`Unknown function: ${e}()`)),new u(`${e}()`);if(typeof i!="function")return r.reportError(new TypeError(`Function ${e}() is not callable`)),new u(`${e}()`);try{let s=I(r,t);return i(s.positional,s.named)}catch(s){return r.reportError(s),new u(`${e}()`)}}function he(r,{selector:e,variants:t,star:i}){let s=b(r,e);if(s instanceof u)return k(r,t,i);for(let a of t){let m=b(r,a.key);if(le(r,s,m))return p(r,a.value)}return k(r,t,i)}function O(r,e){if(r.dirty.has(e))return r.reportError(new RangeError("Cyclic reference")),new u;r.dirty.add(e);let t=[],i=r.bundle._useIsolating&&e.length>1;for(let s of e){if(typeof s=="string"){t.push(r.bundle._transform(s));continue}if(r.placeables++,r.placeables>B)throw r.dirty.delete(e),new RangeError(`Too many placeables expanded: ${r.placeables}, max allowed is ${B}`);i&&t.push(ae),t.push(b(r,s).toString(r)),i&&t.push(ue)}return r.dirty.delete(e),t.join("")}function p(r,e){return typeof e=="string"?r.bundle._transform(e):O(r,e)}var R=class{constructor(e,t,i){this.dirty=new WeakSet,this.params=null,this.placeables=0,this.bundle=e,this.errors=t,this.args=i}reportError(e){if(!this.errors||!(e instanceof Error))throw e;this.errors.push(e)}memoizeIntlObject(e,t){let i=this.bundle._intls.get(e);i||(i={},this.bundle._intls.set(e,i));let s=JSON.stringify(t);return i[s]||(i[s]=new e(this.bundle.locales,t)),i[s]}};function $(r,e){let t=Object.create(null);for(let[i,s]of Object.entries(r))e.includes(i)&&(t[i]=s.valueOf());return t}var K=["unitDisplay","currencyDisplay","useGrouping","minimumIntegerDigits","minimumFractionDigits","maximumFractionDigits","minimumSignificantDigits","maximumSignificantDigits"];function Z(r,e){let t=r[0];if(t instanceof u)return new u(`NUMBER(${t.valueOf()})`);if(t instanceof f)return new f(t.valueOf(),{...t.opts,...$(e,K)});if(t instanceof g)return new f(t.toNumber(),{...$(e,K)});throw new TypeError("Invalid argument to NUMBER")}var ge=["dateStyle","timeStyle","fractionalSecondDigits","dayPeriod","hour12","weekday","era","year","month","day","hour","minute","second","timeZoneName"];function V(r,e){let t=r[0];if(t instanceof u)return new u(`DATETIME(${t.valueOf()})`);if(t instanceof g||t instanceof f)return new g(t,$(e,ge));throw new TypeError("Invalid argument to DATETIME")}var G=new Map;function W(r){let e=Array.isArray(r)?r.join(" "):r,t=G.get(e);return t===void 0&&(t=new Map,G.set(e,t)),t}var _=class{constructor(e,{functions:t,useIsolating:i=!0,transform:s=a=>a}={}){this._terms=new Map,this._messages=new Map,this.locales=Array.isArray(e)?e:[e],this._functions={NUMBER:Z,DATETIME:V,...t},this._useIsolating=i,this._transform=s,this._intls=W(e)}hasMessage(e){return this._messages.has(e)}getMessage(e){return this._messages.get(e)}addResource(e,{allowOverrides:t=!1}={}){let i=[];for(let s=0;s<e.body.length;s++){let a=e.body[s];if(a.id.startsWith("-")){if(t===!1&&this._terms.has(a.id)){i.push(new Error(`Attempt to override an existing term: "${a.id}"`));continue}this._terms.set(a.id,a)}else{if(t===!1&&this._messages.has(a.id)){i.push(new Error(`Attempt to override an existing message: "${a.id}"`));continue}this._messages.set(a.id,a)}}return i}formatPattern(e,t=null,i=null){if(typeof e=="string")return this._transform(e);let s=new R(this,i,t);try{return O(s,e).toString(s)}catch(a){if(s.errors&&a instanceof Error)return s.errors.push(a),new u().toString(s);throw a}}};var D=/^(-?[a-zA-Z][\w-]*) *= */gm,q=/\.([a-zA-Z][\w-]*) *= */y,de=/\*?\[/y,M=/(-?[0-9]+(?:\.([0-9]+))?)/y,pe=/([a-zA-Z][\w-]*)/y,X=/([$-])?([a-zA-Z][\w-]*)(?:\.([a-zA-Z][\w-]*))?/y,we=/^[A-Z][A-Z0-9_-]*$/,S=/([^{}\n\r]+)/y,ye=/([^\\"\n\r]*)/y,J=/\\([\\"])/y,Y=/\\u([a-fA-F0-9]{4})|\\U([a-fA-F0-9]{6})/y,be=/^\n+/,H=/ +$/,_e=/ *\r?\n/g,Te=/( *)$/,Re=/{\s*/y,Q=/\s*}/y,Se=/\[\s*/y,ve=/\s*] */y,xe=/\s*\(\s*/y,Ne=/\s*->\s*/y,Ae=/\s*:\s*/y,Ie=/\s*,?\s*/y,Oe=/\s+/y,T=class{constructor(e){this.body=[],D.lastIndex=0;let t=0;for(;;){let n=D.exec(e);if(n===null)break;t=D.lastIndex;try{this.body.push(w(n[1]))}catch(o){if(o instanceof SyntaxError)continue;throw o}}function i(n){return n.lastIndex=t,n.test(e)}function s(n,o){if(e[t]===n)return t++,!0;if(o)throw new o(`Expected ${n}`);return!1}function a(n,o){if(i(n))return t=n.lastIndex,!0;if(o)throw new o(`Expected ${n.toString()}`);return!1}function m(n){n.lastIndex=t;let o=n.exec(e);if(o===null)throw new SyntaxError(`Expected ${n.toString()}`);return t=n.lastIndex,o}function c(n){return m(n)[1]}function w(n){let o=x(),l=ee();if(o===null&&Object.keys(l).length===0)throw new SyntaxError("Expected message value or attributes");return{id:n,value:o,attributes:l}}function ee(){let n=Object.create(null);for(;i(q);){let o=c(q),l=x();if(l===null)throw new SyntaxError("Expected attribute value");n[o]=l}return n}function x(){let n;if(i(S)&&(n=c(S)),e[t]==="{"||e[t]==="}")return N(n?[n]:[],1/0);let o=j();return o?n?N([n,o],o.length):(o.value=A(o.value,be),N([o],o.length)):n?A(n,H):null}function N(n=[],o){for(;;){if(i(S)){n.push(c(S));continue}if(e[t]==="{"){n.push(P());continue}if(e[t]==="}")throw new SyntaxError("Unbalanced closing brace");let E=j();if(E){n.push(E),o=Math.min(o,E.length);continue}break}let l=n.length-1,d=n[l];typeof d=="string"&&(n[l]=A(d,H));let y=[];for(let E of n)E instanceof v&&(E=E.value.slice(0,E.value.length-o)),E&&y.push(E);return y}function P(){a(Re,SyntaxError);let n=L();if(a(Q))return n;if(a(Ne)){let o=ne();return a(Q,SyntaxError),{type:"select",selector:n,...o}}throw new SyntaxError("Unclosed placeable")}function L(){if(e[t]==="{")return P();if(i(X)){let[,n,o,l=null]=m(X);if(n==="$")return{type:"var",name:o};if(a(xe)){let d=te();if(n==="-")return{type:"term",name:o,attr:l,args:d};if(we.test(o))return{type:"func",name:o,args:d};throw new SyntaxError("Function names must be all upper-case")}return n==="-"?{type:"term",name:o,attr:l,args:[]}:{type:"mesg",name:o,attr:l}}return U()}function te(){let n=[];for(;;){switch(e[t]){case")":return t++,n;case void 0:throw new SyntaxError("Unclosed argument list")}n.push(re()),a(Ie)}}function re(){let n=L();return n.type!=="mesg"?n:a(Ae)?{type:"narg",name:n.name,value:U()}:n}function ne(){let n=[],o=0,l;for(;i(de);){s("*")&&(l=o);let d=ie(),y=x();if(y===null)throw new SyntaxError("Expected variant value");n[o++]={key:d,value:y}}if(o===0)return null;if(l===void 0)throw new SyntaxError("Expected default variant");return{variants:n,star:l}}function ie(){a(Se,SyntaxError);let n;return i(M)?n=C():n={type:"str",value:c(pe)},a(ve,SyntaxError),n}function U(){if(i(M))return C();if(e[t]==='"')return se();throw new SyntaxError("Invalid expression")}function C(){let[,n,o=""]=m(M),l=o.length;return{type:"num",value:parseFloat(n),precision:l}}function se(){s('"',SyntaxError);let n="";for(;;){if(n+=c(ye),e[t]==="\\"){n+=oe();continue}if(s('"'))return{type:"str",value:n};throw new SyntaxError("Unclosed string literal")}}function oe(){if(i(J))return c(J);if(i(Y)){let[,n,o]=m(Y),l=parseInt(n||o,16);return l<=55295||57344<=l?String.fromCodePoint(l):"\uFFFD"}throw new SyntaxError("Unknown escape sequence")}function j(){let n=t;switch(a(Oe),e[t]){case".":case"[":case"*":case"}":case void 0:return!1;case"{":return z(e.slice(n,t))}return e[t-1]===" "?z(e.slice(n,t)):!1}function A(n,o){return n.replace(o,"")}function z(n){let o=n.replace(_e,`
`),l=Te.exec(n)[1].length;return new v(o,l)}}},v=class{constructor(e,t){this.value=e,this.length=t}};var F=class extends f{text;constructor(e){super(Number(e),{minimumFractionDigits:e.split(".")[1]?.length??0}),this.text=e}toString(){return this.text}};function He(r,e,t,i){let s=new _(De(r),{useIsolating:!1});s.addResource(new T(e));let a=s.getMessage(t)?.value;if(!a)return;let m=Object.fromEntries(i.map(([c,w])=>[c,$e(w)]));return s.formatPattern(a,m,[])}function $e(r){return r.length<=15&&/^-?(0|[1-9]\d*)(\.\d+)?$/.test(r)?new F(r):r}function De(r){let[e="",...t]=r.split("/").reverse(),i=[...e.split(".").slice(0,-1).reverse(),...t.slice(0,3)],s=a=>/^[a-z]{2,3}(-[a-z]{4})?(-([a-z]{2}|\d{3}))?$/i.test(a)&&Intl.PluralRules.supportedLocalesOf(a).length>0;return i.map(a=>a.replaceAll("_","-")).find(s)??"en"}export{He as format};
